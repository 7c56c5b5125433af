"""Plots and tables that follow the cursor."""
