//! Pictures drawn on a real device, and the camera.
