photothermal: {}
