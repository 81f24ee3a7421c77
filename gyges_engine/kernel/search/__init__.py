"""Alpha-beta, with its table and its move picker."""
