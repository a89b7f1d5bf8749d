"""Block compressed sensing of images: measuring them, and the methods that recover them."""
