"""The networks of Abandah et al., which read a line letter by letter, and their corrections."""
