"""What a formula computes, whatever its spelling."""
