"""Files that hold one text: plain, Word, PDF, web pages, e-books and subtitles. Libraries take out the words."""
