"""The learned scorer behind `assess`, from experts' scores and from labels made wrong on purpose."""
