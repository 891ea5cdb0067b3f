module git.example/app

go 1.22
