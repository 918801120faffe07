"""What an instructor posts for students: the bundle, and the lessons as web pages."""
