"""Each source's own format, turned into a Record. Used for the answers of services and for their dumps alike."""
