"""The application, the window, its menus and its arrangement."""
