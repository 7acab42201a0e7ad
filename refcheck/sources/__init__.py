"""One module for each service. Each turns questions into answers, or raises ServiceError."""
