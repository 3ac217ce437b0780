"""Fine-tuning of the generator, judger and reflector."""
