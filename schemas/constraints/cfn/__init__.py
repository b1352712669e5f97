"""Makes the table of constraints for aws-native from cfn-lint's resource schemas."""
