"""Training and calibrating heads. It works on features, below the seam."""
