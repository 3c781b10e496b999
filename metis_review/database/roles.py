ORDINARY = "metis_app"  # cannot see or write a sealed row
CUSTODY = "metis_custody"  # can; assumed only inside one transaction
