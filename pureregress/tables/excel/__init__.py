"""Reading a sheet of an .xlsx workbook. Start at `sheet_table`."""
