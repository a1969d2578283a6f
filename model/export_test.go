package model

// MostHeldTerms lets a test make a Writer spill.
var MostHeldTerms = &mostHeldTerms
