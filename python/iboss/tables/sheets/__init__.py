"""Label sheets: chosen rows that are labelled in a spreadsheet, and then read back."""

ROW_COLUMN = "iboss_row"
WEIGHT_COLUMN = "iboss_weight"
CHECK_COLUMN = "iboss_check"
UNSPREAD_COLUMN = "iboss_unspread"  # in every sheet that has a design
COLUMN_PREFIX = "iboss_"
