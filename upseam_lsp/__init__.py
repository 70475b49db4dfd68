"""The language server: findings in, diagnostics and code actions out."""
