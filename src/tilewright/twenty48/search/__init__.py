"""What the compiled players share: board layouts, the rules as tables, and the evaluation."""
