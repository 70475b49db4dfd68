"""What each provider serves, release by release."""
