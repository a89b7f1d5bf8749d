gaussian: {}
