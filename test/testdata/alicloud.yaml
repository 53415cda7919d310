# The arguments and exported attributes that the docs of aliyun/terraform-provider-alicloud list, the same at
# v1.252.0 and v1.289.0: website/docs/r/NAME.html.markdown. Deprecated arguments are left out. The provider block
# has only some of the arguments in website/docs/index.html.markdown.
provider: {optional: [region, profile, shared_credentials_file]}
provider.assume_role: {required: [role_arn], optional: [policy, session_name, session_expiration, external_id]}
alicloud_ram_role:
  optional: [assume_role_policy_document, description, max_session_duration, role_name, tags, force]
  exported: [id, arn, create_time, role_id]
alicloud_ram_policy:
  optional: [description, policy_document, policy_name, rotate_strategy, tags, force]
  exported: [id, attachment_count, create_time, type, version_id, default_version]
alicloud_ram_role_policy_attachment: {required: [policy_name, policy_type, role_name], exported: [id]}
alicloud_ram_user_policy_attachment: {required: [policy_name, policy_type, user_name], exported: [id]}
