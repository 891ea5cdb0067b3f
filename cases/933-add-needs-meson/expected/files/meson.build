project('app')
