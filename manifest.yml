display_information:
  name: topicbot
  description: Tells you what your workspace talked about. Self-hosted, so no message goes to a third party.
  background_color: "#1f3a5f"
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: topicbot
    always_online: false
  shortcuts:
    - name: Which discussion?
      type: message
      callback_id: which_discussion
      description: Shows you the discussion and topic that this message belongs to
  slash_commands:
    - command: /topics
      description: What your workspace talked about
      usage_hint: this-month | catch-up | search WORDS | unanswered | help
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:join
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:write
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - app_uninstalled
      - channel_archive
      - channel_deleted
      - channel_id_changed
      - channel_left
      - channel_rename
      - channel_shared
      - channel_unshared
      - group_deleted
      - group_left
      - group_rename
      - member_joined_channel
      - message.channels
      - message.groups
      - team_join
      - tokens_revoked
      - user_change
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
