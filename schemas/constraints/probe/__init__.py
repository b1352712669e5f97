"""Makes the tables of constraints by probing Terraform providers. See README.md."""
