"""Reading and writing what users keep: calibrations, videos, photos, bags and tables."""
