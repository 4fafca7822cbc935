"""Work that has taken very many model requests for one cause stops, and asks the Human whether to go on."""
