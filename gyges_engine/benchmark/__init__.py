"""What `gyges bench` measures. Internal: the command and its JSON keys are the public part."""
