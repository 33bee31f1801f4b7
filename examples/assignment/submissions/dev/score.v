module score (
    input clk, up, down, clear,
    output reg [6:0] seg, output [3:0] an,
    output hsync, vsync, output [3:0] green
);
    wire more, less;
    press up_press (.clk(clk), .button(up), .pulse(more));
    press down_press (.clk(clk), .button(down), .pulse(less));

    reg [6:0] points = 0;
    always @(posedge clk)
        if (clear) points <= 0;
        else if (more && points < 99) points <= points + 1;
        else if (less && points > 0) points <= points - 1;

    reg [1:0] phase = 0;
    reg [8:0] x = 0;
    reg [9:0] y = 0;
    always @(posedge clk) begin
        phase <= phase + 1;
        if (phase == 3) x <= x == 799 ? 0 : x + 1;
        if (phase == 3 && x == 799) y <= y == 524 ? 0 : y + 1;
    end
    assign hsync = x < 656 || x >= 752;
    assign vsync = y < 490 || y >= 492;
    assign green = {4{y < 480 && x < 6 * points}};

    assign an = y[4] ? 4'b1101 : 4'b1110;
    always @*
        case (y[4] ? points / 10 : points % 10)
            0: seg = 7'h40; 1: seg = 7'h79; 2: seg = 7'h24; 3: seg = 7'h30; 4: seg = 7'h19;
            5: seg = 7'h12; 6: seg = 7'h02; 7: seg = 7'h78; 8: seg = 7'h00; default: seg = 7'h10;
        endcase
endmodule

// One pulse for each press that has lasted 10 ms.
module press (input clk, button, output pulse);
    reg [19:0] held = 0;
    always @(posedge clk)
        if (!button) held <= 0;
        else if (held != 1_000_000) held <= held + 1;
    assign pulse = held == 999_999;
endmodule
