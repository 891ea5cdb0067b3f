lockfileVersion: '9.0'
