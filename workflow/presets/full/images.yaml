images: {}
