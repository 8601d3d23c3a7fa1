"""The shipped training configs, installed as `spacy_absa.configs`."""
