"""What parts are made from: their interface, their pins, their bench, and shared models."""
