"""An Android GUI agent that notices its mistakes, undoes them, and shows that it did."""
