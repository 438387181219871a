"""Instance files of any problem: finding and decoding them, and tables with a header."""
