"""What every page shares: who may open it, navigation, paging and form rendering."""
