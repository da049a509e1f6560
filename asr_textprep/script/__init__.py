"""The facts of the Arabic script: letters, marks, clitic grammar and Buckwalter."""
