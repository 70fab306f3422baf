"""Filing what other tools' files hold."""
