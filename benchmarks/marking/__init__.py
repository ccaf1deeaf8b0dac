"""Made-up students, who guess or slip. They share no code with the marker or with our searches."""
