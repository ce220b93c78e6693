module throng

go 1.26
