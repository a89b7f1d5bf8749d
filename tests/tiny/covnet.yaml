covnet: {}
