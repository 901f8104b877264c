# Published latched by the trainer.

string model_id
uint8[] data                    # The bytes of a weights file, which carry its format version.
