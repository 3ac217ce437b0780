"""Running a vision-language model in this process, with transformers."""
