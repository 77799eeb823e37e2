"""Timings, as ratios within one run. They need the public exports beside the checkout."""
