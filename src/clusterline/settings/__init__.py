"""What a config can say, as typed records that every later step receives."""
