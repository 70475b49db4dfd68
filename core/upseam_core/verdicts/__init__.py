"""From a reference and its server to a finding."""
