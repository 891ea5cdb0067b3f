project(app)
