"""From the phone's state to what it shows: layout, the XML dump and pixels."""
