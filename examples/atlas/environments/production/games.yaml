default:
  params: {environment: production}
