"""A car with sprung wheels and a motor on each drives off a ramp and through a stack of crates."""

from math import cos, pi, radians, sin
from pathlib import Path

from bpy.types import Object

from . import studio

START = -16.0  # m along X
WHEEL_RADIUS = 0.42  # m
WHEEL_SPEED = 20.0  # rad/s
TORQUE = 400.0  # N·m on each wheel
BRAKING_FRAME = 84
SLOPE = radians(12)
CRATE = 0.6  # m
AXLE = (0, 0, -pi / 2)  # turns a constraint's X across the car, so that a positive motor speed is forwards


def add_body() -> Object:
    studio.add_box((START, 0, 0.75), (3.4, 1.4, 0.5))
    paint = studio.material("Paint", (0.65, 0.03, 0.02), roughness=0.3)
    chassis = studio.make_body("Chassis", paint, collision_shape="BOX", mass=800)
    studio.add_box((START - 0.35, 0, 1.2), (1.6, 1.25, 0.4))
    studio.dress("Windows", studio.material("Glass", (0.02, 0.04, 0.07), roughness=0.1), chassis)
    studio.add_box((START - 0.35, 0, 1.43), (1.7, 1.32, 0.06))
    studio.dress("Roof", paint, chassis)
    return chassis


def add_wheels(chassis: Object) -> None:
    rubber, white = studio.material("Rubber", (0.02, 0.02, 0.02)), studio.material("White", (0.8, 0.8, 0.8))
    travel = studio.limits(lin_x=(0, 0), lin_y=(0, 0), lin_z=(-0.15, 0.2), ang_y=(0, 0), ang_z=(0, 0))
    spring = {"use_spring_z": True, "spring_stiffness_z": 30_000, "spring_damping_z": 2500}
    drive = {"use_motor_ang": True, "motor_ang_target_velocity": WHEEL_SPEED, "motor_ang_max_impulse": TORQUE}
    for end, x in (("Rear", START - 1.1), ("Front", START + 1.1)):
        for side, y in (("right", -0.9), ("left", 0.9)):
            hub = (x, y, WHEEL_RADIUS)
            studio.add_rod((x, y - 0.15, WHEEL_RADIUS), (x, y + 0.15, WHEEL_RADIUS), WHEEL_RADIUS)
            wheel = studio.make_body(f"{end} {side} wheel", rubber, collision_shape="CYLINDER", mass=25, friction=1)
            for size in ((0.55, 0.32, 0.1), (0.1, 0.33, 0.55)):
                studio.add_box(hub, size)
                studio.dress("Spoke", white, wheel)
            studio.join("GENERIC_SPRING", chassis, wheel, hub, AXLE, **travel, **spring)
            motor = studio.join("MOTOR", chassis, wheel, hub, AXLE, **drive)
            speeds = {BRAKING_FRAME: WHEEL_SPEED, BRAKING_FRAME + 24: 0}
            studio.key(motor, "rigid_body_constraint.motor_ang_target_velocity", speeds)


def add_course() -> None:
    length, thickness = 4, 0.2
    middle = (-2, 0, (length * sin(SLOPE) - thickness * cos(SLOPE)) / 2)
    studio.add_box(middle, (length, 3, thickness), (0, -SLOPE, 0))
    studio.make_body("Ramp", studio.material("Blue", (0.05, 0.16, 0.3)), type="PASSIVE", collision_shape="BOX")
    studio.add_box((0, 0, 0), (CRATE, CRATE, CRATE))
    woods = [studio.material(f"Wood {i + 1}", color) for i, color in enumerate([(0.6, 0.36, 0.15), (0.45, 0.24, 0.09)])]
    crate = studio.make_body("Crate", woods[0], collision_shape="BOX", mass=4)
    places = [(3.5, (i - (5 - row) / 2) * 0.66, (row + 0.5) * CRATE) for row in range(5) for i in range(6 - row)]
    studio.repeat(crate, [(place, (0, 0, 0)) for place in places], [woods[i % 2] for i in range(len(places))])


def build() -> None:
    studio.start(frames=168, picture_frame=85)
    add_wheels(add_body())
    add_course()
    studio.aim_camera(position=(6, -11.5, 3.6), target=(4.4, 0, 1.1), lens=33)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
